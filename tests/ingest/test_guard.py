import pytest

from feedloom.ingest.http.guard import Guard


@pytest.mark.parametrize(
    "address",
    """127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 192.0.0.100
    224.0.0.1 255.255.255.255 :: ::1 fe80::1%eth0 fc00::1 fec0::1 ff0e::1 ::ffff:10.0.0.1
    ::127.0.0.1 64:ff9b::a00:1 64:ff9b:1::1 2002:a00:1:: 2001:0:808:808::f5ff:fffe""".split(),
)
def test_private_addresses_are_refused_in_every_spelling(address):
    assert not Guard([]).permits(address)


@pytest.mark.parametrize("address", ["93.184.216.34", "2606:2800::1", "64:ff9b::5db8:d822"])
def test_public_addresses_pass(address):
    assert Guard([]).permits(address)


def test_a_listed_network_passes_and_no_other():
    guard = Guard(["10.0.0.0/8", "::1/128"])
    addresses = ("10.9.9.9", "::ffff:10.9.9.9", "::1", "192.168.1.1")
    assert [guard.permits(address) for address in addresses] == [True, True, True, False]
