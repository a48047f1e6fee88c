preset: openshift-2015
fix: partial
