# mdBook.
detect: ['div#mdbook-content', 'div#mdbook-page-wrapper', 'div#page-wrapper div#menu-bar.menu-bar', body.sidebar-iframe-inner]

main: [main]
junk:
  # Lines that the book hides from its readers, such as the `fn main` around an example
  selectors: [code .boring]
skip:
  print page: {path: print.html}  # the whole book once more
  index page: {select: body.sidebar-iframe-inner}
  404 page: {select: 'h1#document-not-found-404'}
admonitions:
  boxes: [div.warning]
  titles: [.blockquote-tag-title]
rename:
  - {select: [dt > a.header], to: span}
math_in_text: true
