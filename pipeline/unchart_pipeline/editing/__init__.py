"""A person's changes to a reading: in its table, on its picture, or to what detection found."""
