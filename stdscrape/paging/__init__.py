"""The pages of one list. Start with the loop in paged_list.py.

by_link.py    turns the page by a link, or by a URL or a cursor in JSON
by_number.py  by raising a number in the request, which parameter.py puts there
by_form.py    by submitting the page's form
envelope.py   reads what a JSON reply says about its list
more.py       asks whether the last page shows that there is more
"""
