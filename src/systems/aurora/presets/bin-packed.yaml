preset: first-fit
scorers:
  list-position: false
  free-cpu: 1
search: sorted
