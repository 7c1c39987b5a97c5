"""Stored runs, shown to people: the pages, and the words that all outputs share."""
