"""The focus as PB-FOC poses and scores it, and the analyses of Hossain et al. (2020)."""
