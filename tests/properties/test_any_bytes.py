from hypothesis import given, settings
from hypothesis import strategies as st

from support.fuzzing import PIECES, TARGETS

documents = st.lists(st.sampled_from(PIECES) | st.binary(max_size=6), max_size=40).map(b"".join)


@settings(max_examples=400)
@given(st.sampled_from(TARGETS), documents)
def test_no_bytes_crash_a_reader_or_get_a_script_into_a_page(target, data):
    target(data)
