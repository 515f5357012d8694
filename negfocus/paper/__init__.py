"""The scope detector and the focus network of Hossain, Hamilton, Palmer and Blanco (2020)."""
