# The marking policy of the example class.
due: 2026-01-30 17:00
late: {grace: 15 min, per_day: 10%, at_most: 50%}
students:
  student02: {adjust: -5, comment: "Correct, but please name your variables."}
  student12: {total: 60, comment: Regraded after the interview.}
  student16: {excused: true}
