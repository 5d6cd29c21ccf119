package meeting

// Schedule is when a meeting takes place.
type Schedule struct {
	Start    Wall   `json:"start"`
	Timezone string `json:"timezone"`
	Minutes  int    `json:"minutes"`
}
