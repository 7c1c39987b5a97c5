"""A person's affairs over many days: records to read on a budget, and parties who answer later."""
