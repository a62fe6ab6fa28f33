character_format: Stat blocks, all in military saddles
extends: stat-block
columns:
  military_saddle: 'true'
