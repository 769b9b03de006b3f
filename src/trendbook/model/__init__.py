"""One probability model of trend, season and noise, behind every default and interval."""
