"""The steps that train the ready-made weights. docs/recipe.md explains them."""
