"""What is made from the built pages: notebooks, the PDF and the wheel."""
