preset: nomad
anti_affinity: same-version
