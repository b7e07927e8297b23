"""Who is calling: the evidence, the questions that gather it, and what follows when it is lost."""
