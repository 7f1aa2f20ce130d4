- tab: Ordinary years
  testcases:
    - expression: is_leap(2024)
      return: true
    - expression: is_leap(2023)
      return: false
- tab: Centuries
  testcases:
    - expression: is_leap(1900)
      return: false
    - expression: is_leap(2000)
      return: true
