import pytest

from feedloom.domain.sorting import name_order


@pytest.mark.parametrize(
    "names",
    [
        "Ada|Ada Zed|Adam|🌻 Alba|Álvaro|amy|Émile|Łukasz|Mia|Øyvind|'Pip'|Þóra|Uma|Zoë",
        "Άννα|Βασίλης|Ήρα|Ωμέγα",
        "Ґанна|Егор|Ёлка|Євген|Жанна|Ия|Іван|Йосип|Яна",
        "باسم|پریسا|تارا|یاسمن",
        "あきら|イチロー|ガク|かな|さくら",
        "Zoë|Άννα|Анна|あきら",
    ],
)
def test_names_sort_as_their_alphabets_do(names):
    expected = names.split("|")
    assert sorted(set(expected), key=name_order) == expected
