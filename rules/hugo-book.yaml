# Hugo with the Book theme.
detect: [div.book-page]

main: [.book-page > article.markdown]
junk:
  selectors: [':is(h1, h2, h3, h4, h5, h6) > a.anchor']
admonitions:
  boxes: [.book-hint]
math_in_text: true
