"""Wainberg, Alipanahi and Frey (2016), Are Random Forests Truly the Best Classifiers?"""
