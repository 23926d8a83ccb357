"""The commands: functions from parsed arguments to an exit status."""
