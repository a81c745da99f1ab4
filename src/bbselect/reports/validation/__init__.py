"""The validation report, which compares the compiled engine with the libraries."""
