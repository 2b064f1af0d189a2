"""DITA, DocBook, and any other XML whose texts ITS rules or a list of elements point out."""
