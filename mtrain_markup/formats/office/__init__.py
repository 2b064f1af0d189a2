"""Word and PowerPoint files, in the Office Open XML format of ECMA-376."""
