"""The running text of the files that people write: PDF, Word, HTML and e-mail."""
