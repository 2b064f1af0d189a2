"""The engine that needs no Moses: training, search and tuning."""
