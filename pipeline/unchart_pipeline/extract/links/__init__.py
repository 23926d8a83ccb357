"""The linker: a small network that ties names to marks by their places, colours and roles."""
