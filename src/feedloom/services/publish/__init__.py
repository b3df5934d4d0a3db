"""Builds and deploys the outputs, once or for as long as the process runs."""
