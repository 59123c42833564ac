"""Valid inputs: learning their form, drawing and varying them, and searching among them."""
