"""The file that each browser corrects."""

SCRIPT = "<img src=x onerror=alert(1)></script><script>alert(2)</script>"
UNITS = [
    ('Start <g id="1">LibreOffice</g> now.', '<g id="1">Starten</g> Sie LibreOffice jetzt.'),
    ("Save %s now.", "Jetzt %s speichern."),
    (SCRIPT.replace("<", "&lt;") + " yes", SCRIPT.replace("<", "&lt;") + " ja"),
    ('Close <g id="1">it</g>.', 'סגור <g id="1">את</g> החלון'),
]
RIGHT = 'Starten Sie <g id="1">LibreOffice</g> jetzt.'
