preset: first-fit
scorers:
  list-position: false
  offer-rank: 1
search: sorted
feed: offers
