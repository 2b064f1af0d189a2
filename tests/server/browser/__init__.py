"""These tests are a package, so that they share their browsers and close them when they are done."""
