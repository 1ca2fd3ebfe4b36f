"""What an author's and a designer's tools found."""
