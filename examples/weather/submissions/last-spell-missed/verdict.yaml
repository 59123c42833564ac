format: 1
score: 20
loses: [longest_dry_spell]
