"""Values that no page would send."""

ODD = [
    None,
    True,
    -1,
    0,
    1,
    2,
    12,
    10**30,
    1.5,
    "",
    "a",
    "b",
    "dummy",
    "i9",
    "a1",
    "?",
    [],
    [1],
    ["a1"],
    {},
]
