"""Bad JSON, which must be refused in a request, a link or a line of a save."""

MALFORMED = {
    "cut short": b'{"a": ',
    "a list": b"[]",
    "open brackets": b"[" * 90_000,
    "open braces": b'{"a":' * 18_000,
    "deep, and well formed": b'{"a":' + b"[" * 900 + b"]" * 900 + b"}",
    "deep behind a backslash": b'{"a\\\\":' + b"[" * 90_000,
    "quotes that never close": b'"' + b'\\"' * 45_000,
    "a long number": b'{"a": ' + b"9" * 5_000 + b"}",
    "a huge number": b'{"a": 1e999}',
    "no number": b'{"a": NaN}',
    "no text": b'{"a": "\xff"}',
}
