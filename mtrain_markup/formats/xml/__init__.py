"""What XLIFF and TMX share: XML that is read and edited byte by byte."""
