"""The home folder: settings, voices, game files and the model."""
