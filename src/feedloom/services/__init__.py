"""One module for each use of feedloom. The lower layers meet only here."""
