"""What a trained model has learned: embeddings, attention, and what moves a prediction."""
