"""The audit of a portfolio: which refusals would not survive a challenge?"""
