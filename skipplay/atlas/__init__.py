"""The library seen whole: Islands of Music (thesis §3.2) and the artist tree (§3.3)."""
