"""The tests behind "What to fix first": which rater, level or group stands out by more than chance explains."""
