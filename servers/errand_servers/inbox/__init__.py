"""One person's unsorted mail over many days, with a calendar, an address book and a small page of notes."""
