preset: first-fit
scorers:
  list-position: false
  cpu-share: 1
search: sorted
