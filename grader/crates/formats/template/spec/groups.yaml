
# A group's constraints add to those above.
award: all-or-nothing
groups:
  small:
    points: 40
    constraints: n <= 50
  large:
    points: 60
