// Package api serves requests.
package api

import (
	"net/http"

	"example.com/fixtures/class-order/default-locker-variable/bad/lock"
)

func Buy(w http.ResponseWriter, r *http.Request) {
	a, err := lock.Default.Lock("coupon:" + r.FormValue("code"))
	if err != nil {
		return
	}
	defer a()
	b, err := lock.Default.Lock("sku:" + r.FormValue("item")) // BUG: stock after coupon // wired `^sku:\* locked while coupon:\* is held.*\(class-order\)$`
	if err != nil {
		return
	}
	defer b()
	w.WriteHeader(http.StatusNoContent)
}
