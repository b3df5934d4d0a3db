"""How much feedloom takes from a stranger's server. docs/operations.md says what happens past it."""

RESPONSE_BYTES = 32 * 1024 * 1024
REDIRECTS = 10
ITEMS = 20_000
PARSE_SECONDS = 120
NESTING = 500
TITLE_CHARACTERS = 500
NAME_CHARACTERS = 200
URL_CHARACTERS = 8000
TAGS = 50
ENCLOSURES = 20
