package api_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"meetclub/backend/testkit/apitest"
)

// The lowest role that may call a route.
const (
	anyone = iota
	member
	lead // a group's administrator
	admin
	owner
)

// An isolation describes how a route keeps a hidden group's data from another group's administrator.
type isolation struct {
	body  fields // of a call about the other group
	lists bool   // the call succeeds, and shows nothing of the other group
}

var (
	noData   *isolation
	byPath   = &isolation{}
	filtered = &isolation{lists: true}
)

func sending(body fields) *isolation { return &isolation{body: body} }

// The other group and its one user, who hosts meeting 1.
const westID, westUser = 2, 2

var routeTable = map[string]struct {
	least     int
	isolation *isolation
}{
	"GET /site":                        {anyone, noData},
	"POST /auth/setup":                 {anyone, noData},
	"GET /auth/captcha":                {anyone, noData},
	"POST /auth/login":                 {anyone, noData},
	"POST /auth/code":                  {anyone, noData},
	"POST /auth/totp":                  {anyone, noData},
	"POST /auth/sso/begin":             {anyone, noData},
	"POST /auth/handover/begin":        {member, noData},
	"POST /auth/handover/finish":       {anyone, noData},
	"POST /auth/sso/finish":            {anyone, noData},
	"POST //signup/sendsms":            {anyone, noData},
	"POST //signup/verify_sms":         {anyone, noData},
	"POST //signup/reset_password":     {anyone, noData},
	"POST /rooms/preview":              {anyone, noData},
	"POST /registrations":              {anyone, noData},
	"POST /registrations/status":       {anyone, noData},
	"POST /registrations/form":         {anyone, noData},
	"POST /recordings/open":            {anyone, noData},
	"POST /recordings/{id}/transcript": {anyone, noData},
	"POST /recordings/{id}/minutes":    {anyone, noData},
	"POST /rooms/code":                 {anyone, noData},
	"POST /rooms/invitee/code":         {anyone, noData},
	"POST /rooms/invitee/verify":       {anyone, noData},
	"POST /rooms/verify":               {anyone, noData},
	"POST /rooms/{number}/files":       {anyone, noData},
	"GET /rooms/{number}/files/{id}":   {anyone, noData},
	"GET /rooms/{number}/polls":        {anyone, noData},

	"GET /telephone": {admin, noData},
	"PUT /telephone": {admin, noData},
	"GET /telephone/prompts/{language}/{name}":    {admin, noData},
	"POST /telephone/prompts/{language}/{name}":   {admin, noData},
	"DELETE /telephone/prompts/{language}/{name}": {admin, noData},
	"GET /rooms/{number}/telephone":               {anyone, noData},
	"PUT /rooms/{number}/telephone":               {anyone, noData},
	"POST /rooms/{number}/calls":                  {member, noData},
	"DELETE /rooms/{number}/calls/{id}":           {anyone, noData},

	"GET /rooms/socket":    {anyone, noData},
	"GET /presence/socket": {anyone, noData},
	"GET /calendar.ics":    {anyone, noData},
	"GET //media":          {anyone, noData},

	"POST /auth/logout":                                {member, noData},
	"GET /users/me":                                    {member, noData},
	"GET /profile":                                     {member, noData},
	"POST /profile/save":                               {member, noData},
	"POST /profile/avatar/save":                        {member, noData},
	"POST /profile/avatar/delete":                      {member, noData},
	"POST /profile/savepwd":                            {member, noData},
	"POST /profile/meetingid":                          {member, noData},
	"POST /profile/vanity":                             {member, noData},
	"POST /profile/saveHostKey":                        {member, noData},
	"GET /profile/devices":                             {member, noData},
	"DELETE /profile/devices/{id}":                     {member, noData},
	"POST /profile/totp":                               {member, noData},
	"POST /profile/totp/enable":                        {member, noData},
	"POST /profile/totp/disable":                       {member, noData},
	"GET /profile/policy":                              {member, noData},
	"PUT /profile/policy":                              {member, noData},
	"POST /meetings":                                   {member, noData},
	"POST /meetings/_import":                           {member, noData},
	"GET /meetings/{id}":                               {member, byPath},
	"PATCH /meetings/{id}":                             {member, sending(fields{"topic": "Mine"})},
	"GET /meetings/{id}/invitation":                    {member, byPath},
	"GET /meetings/{id}/calendar.ics":                  {member, byPath},
	"GET /meetings/{id}/occurrences":                   {member, byPath},
	"PATCH /meetings/{id}/occurrences/{occurrenceId}":  {member, sending(fields{"durationMinutes": 5})},
	"DELETE /meetings/{id}/occurrences/{occurrenceId}": {member, byPath},
	"GET /meetings/{id}/attendance":                    {member, byPath},
	"GET /meetings/{id}/report":                        {member, byPath},
	"GET /meetings/{id}/passes":                        {member, byPath},
	"POST /meetings/{id}/passes":                       {member, sending(fields{"name": "x", "email": "x@example.com"})},
	"PATCH /meetings/{id}/passes":                      {member, sending(fields{"ids": []int{}, "status": "revoked"})},
	"GET /meetings/{id}/transcript":                    {member, byPath},
	"POST /recordings/{id}/transcribe":                 {member, noData},
	"GET /transcripts/search":                          {member, noData},
	"PATCH /transcripts/lines/{id}":                    {member, noData},
	"DELETE /transcripts/lines/{id}":                   {member, noData},
	"POST /transcripts/{id}/minutes":                   {member, noData},
	"PUT /transcripts/{id}/minutes":                    {member, noData},
	"POST /transcripts/{id}/minutes/send":              {member, noData},
	"GET /recordings/page":                             {member, noData},
	"GET /recordings/space":                            {member, noData},
	"PATCH /recordings/{id}":                           {member, noData},
	"DELETE /recordings/{id}":                          {member, noData},
	"POST /recordings/{id}/restore":                    {member, noData},
	"POST /recordings/{id}/retry":                      {member, noData},
	"PUT /recordings/{id}/link":                        {member, noData},
	"PATCH /recordings/{id}/link":                      {member, noData},
	"POST /recordings/{id}/renew":                      {anyone, noData},
	"DELETE /recordings/{id}/link":                     {member, noData},
	"POST /recordings/{id}/open":                       {member, noData},
	"GET /recordings/{id}/file":                        {member, noData},
	"GET /meetings/personal":                           {member, noData},
	"POST /meetings/preview":                           {member, noData},
	"GET /meetings/page":                               {member, filtered},
	"GET /agenda":                                      {member, filtered},
	"GET /profile/feed":                                {member, noData},
	"POST /profile/feed":                               {member, noData},
	"DELETE /profile/feed":                             {member, noData},
	"GET /contacts/page":                               {member, filtered},
	"GET /contacts/groups":                             {member, filtered},
	"PUT /contacts/{id}/favourite":                     {member, sending(fields{"favourite": true})},
	"POST /contacts/{id}/ring":                         {member, sending(fields{"number": "1"})},
	"DELETE /rings/missed":                             {member, noData},
	"POST /rings/{id}/answer":                          {member, noData},
	"PUT /presence":                                    {member, noData},
	"DELETE /meetings/{id}":                            {member, byPath},

	"GET /users/page":                   {lead, filtered},
	"GET /users/availableCount":         {lead, filtered},
	"GET /users/_export":                {lead, filtered},
	"GET /users/_template":              {lead, noData},
	"POST /users/_import":               {lead, sending(fields{"file": []byte("email\nnew@example.com"), "group_id": westID})},
	"POST /users/add":                   {lead, sending(fields{"email": "new@example.com", "displayName": "x", "password": password, "groupId": westID})},
	"POST /users/edit":                  {lead, sending(fields{"userId": westUser, "groupId": 1})},
	"POST /users/changeGroup":           {lead, sending(fields{"ids": "2", "groupId": 1})},
	"POST /users/delete":                {lead, sending(fields{"ids": "2"})},
	"PATCH /users/{id}/password":        {lead, sending(fields{"password": password})},
	"POST /users/{id}/transferMeetings": {lead, sending(fields{"transferTo": 3})},
	"POST /users/{id}/unlock":           {lead, byPath},
	"GET /groups/{id}":                  {lead, byPath},
	"PATCH /groups/{id}":                {lead, sending(fields{"name": "Mine"})},
	"GET /groups/{id}/policy":           {lead, byPath},
	"PUT /groups/{id}/policy":           {lead, sending(fields{"key": "whoCanShare", "value": "host"})},

	"GET /groups/page":                  {admin, noData},
	"POST /groups":                      {admin, noData},
	"DELETE /groups/{id}":               {admin, noData},
	"GET /account/types":                {admin, noData},
	"PUT /account/types":                {admin, noData},
	"GET /account/policy":               {admin, noData},
	"PUT /account/policy":               {admin, noData},
	"GET /settings":                     {admin, noData},
	"POST /settings/logo":               {admin, noData},
	"DELETE /settings/logo":             {admin, noData},
	"PUT /settings/general":             {admin, noData},
	"PUT /settings/signIn":              {admin, noData},
	"PUT /settings/mail":                {admin, noData},
	"PUT /settings/sms":                 {admin, noData},
	"PUT /settings/ldap":                {admin, noData},
	"PUT /settings/oidc":                {admin, noData},
	"POST /settings/mail/test":          {admin, noData},
	"POST /settings/sms/test":           {admin, noData},
	"POST /settings/ldap/test":          {admin, noData},
	"POST /settings/oidc/test":          {admin, noData},
	"POST /settings/ldap/sync":          {admin, noData},
	"POST /rooms/check":                 {anyone, noData},
	"GET /dashboard/rooms/{number}":     {admin, noData},
	"DELETE /dashboard/rooms/{number}":  {admin, noData},
	"GET /profile/tokens":               {member, noData},
	"POST /profile/tokens":              {member, noData},
	"DELETE /profile/tokens/{id}":       {member, noData},
	"GET /webhooks":                     {admin, noData},
	"POST /webhooks":                    {admin, noData},
	"PUT /webhooks/{id}":                {admin, noData},
	"DELETE /webhooks/{id}":             {admin, noData},
	"POST /webhooks/{id}/test":          {admin, noData},
	"GET /dashboard":                    {admin, noData},
	"GET /dashboard/alerts":             {admin, noData},
	"GET /dashboard/firstSteps":         {admin, noData},
	"PATCH /dashboard/firstSteps":       {admin, noData},
	"GET /dashboard/usage":              {admin, noData},
	"GET /joinedUsers/page":             {admin, noData},
	"GET /joinedUsers/_export":          {admin, noData},
	"PUT /settings/speech":              {admin, noData},
	"POST /settings/speech/test":        {admin, noData},
	"PUT /settings/languageModel":       {admin, noData},
	"POST /settings/languageModel/test": {admin, noData},
	"GET /audit/page":                   {admin, noData},
	"GET /audit/_export":                {admin, noData},

	"GET /documents/socket":                 {anyone, noData},
	"GET /documents/images/{fileId}":        {anyone, noData},
	"POST /documents/images/{fileId}":       {anyone, noData},
	"GET /rooms/{number}/chat":              {anyone, noData},
	"GET /meetings/{id}/runs":               {member, byPath},
	"GET /meetings/{id}/runs/{run}":         {member, byPath},
	"GET /meetings/{id}/runs/{run}/present": {member, byPath},
	"GET /meetings/{id}/runs/{run}/absent":  {member, byPath},
	"GET /notices":                          {member, noData},
	"POST /notices/read":                    {member, noData},

	"GET /materials/page":             {member, filtered},
	"GET /materials/{id}":             {member, byPath},
	"DELETE /materials/{id}":          {member, byPath},
	"GET /materials/{id}/chat":        {member, byPath},
	"GET /materials/{id}/chat/export": {member, byPath},

	"POST /meetings/{id}/occurrences/{occurrenceId}/materials": {member, byPath},

	"GET /profile/delegates":       {member, noData},
	"PUT /profile/delegates":       {member, noData},
	"GET /profile/planning":        {member, noData},
	"PUT /profile/planning":        {member, noData},
	"GET /templates":               {member, filtered},
	"POST /templates":              {member, sending(fields{"name": "Mine", "meetingId": 1})},
	"GET /templates/{id}":          {member, byPath},
	"DELETE /templates/{id}":       {member, byPath},
	"GET /freebusy":                {member, noData},
	"GET /freebusy/suggestions":    {member, noData},
	"GET /places":                  {member, filtered},
	"GET /places/{id}":             {member, noData},
	"POST /places":                 {admin, noData},
	"PATCH /places/{id}":           {admin, noData},
	"DELETE /places/{id}":          {admin, noData},
	"PUT /meetings/{id}/response":  {member, sending(fields{"answer": "yes"})},
	"GET /meetings/{id}/responses": {member, byPath},
	"POST /invitations/read":       {anyone, noData},
	"POST /invitations/answer":     {anyone, noData},

	"GET /meetings/{id}/occurrences/{occurrenceId}/following":    {member, byPath},
	"PATCH /meetings/{id}/occurrences/{occurrenceId}/following":  {member, sending(fields{"topic": "Mine"})},
	"DELETE /meetings/{id}/occurrences/{occurrenceId}/following": {member, byPath},

	"GET /profile/channels":        {member, noData},
	"PUT /profile/channels":        {member, noData},
	"GET /departments":             {member, filtered},
	"POST /departments":            {lead, sending(fields{"name": "Mine", "groupId": westID})},
	"PATCH /departments/{id}":      {lead, sending(fields{"name": "Mine"})},
	"POST /departments/{id}/merge": {lead, sending(fields{"intoId": 1})},
	"DELETE /departments/{id}":     {lead, byPath},

	"GET /joinedUsers/departments":           {admin, noData},
	"GET /platforms/{platform}":              {admin, noData},
	"POST /platforms/{platform}/sync":        {admin, noData},
	"GET /users/{id}/identities":             {admin, noData},
	"POST /users/{id}/identities":            {admin, noData},
	"DELETE /users/{id}/identities/{source}": {admin, noData},
	"PUT /settings/saml":                     {admin, noData},
	"POST /settings/saml/test":               {admin, noData},
	"PUT /settings/wecom":                    {admin, noData},
	"POST /settings/wecom/test":              {admin, noData},
	"PUT /settings/dingtalk":                 {admin, noData},
	"POST /settings/dingtalk/test":           {admin, noData},
	"PUT /settings/feishu":                   {admin, noData},
	"POST /settings/feishu/test":             {admin, noData},

	"PUT /settings/security":        {admin, noData},
	"GET /security":                 {admin, noData},
	"POST /security/preset":         {admin, noData},
	"GET /profile/passkeys":         {member, noData},
	"POST /profile/passkeys/begin":  {member, noData},
	"POST /profile/passkeys":        {member, noData},
	"DELETE /profile/passkeys/{id}": {member, noData},
	"POST /auth/passkey/begin":      {anyone, noData},
	"POST /auth/passkey/finish":     {anyone, noData},
	"GET /backups":                  {admin, noData},
	"POST /backups":                 {admin, noData},
	"PATCH /backups/schedule":       {admin, noData},
	"PUT /backups/recipient":        {owner, noData},
	"GET /audit/verify":             {admin, noData},
	"PUT /settings/streaming":       {admin, noData},
	"PUT /settings/syslog":          {admin, noData},
	"POST /settings/syslog/test":    {admin, noData},
	"GET /profile/data":             {member, noData},
	"GET /users/{id}/data":          {lead, byPath},
	"GET /holds/page":               {admin, noData},
	"POST /holds":                   {admin, noData},
	"DELETE /holds/{id}":            {owner, noData},

	"GET /quality/calls":                                 {admin, noData},
	"GET /quality/calls/{id}":                            {admin, noData},
	"GET /quality/people/{id}":                           {admin, noData},
	"GET /quality/networks":                              {admin, noData},
	"GET /quality/rooms/{number}/{seat}":                 {admin, noData},
	"GET /usage":                                         {admin, noData},
	"GET /usage/_export":                                 {admin, noData},
	"GET /webhooks/{id}/deliveries":                      {admin, noData},
	"POST /webhooks/{id}/deliveries/{deliveryId}/resend": {admin, noData},

	"POST /users/{id}/makeOwner": {owner, noData},
}

// An auditor may call these, and whatever a member may.
var auditorRoutes = []string{
	"GET /audit/page", "GET /audit/_export", "GET /joinedUsers/page", "GET /joinedUsers/_export", "GET /joinedUsers/departments", "GET /security",
	"GET /audit/verify", "GET /holds/page",
}

func TestTheTableHasEveryRoute(t *testing.T) {
	t.Parallel()
	var description struct{ Paths map[string]fields }
	require.NoError(t, json.Unmarshal(apitest.Start(t).Guest.Call("GET /openapi.json").Body, &description))
	var routes []string
	for path, methods := range description.Paths {
		for method := range methods {
			routes = append(routes, strings.ToUpper(method)+" "+strings.TrimPrefix("/"+path, "//rest/v1"))
		}
	}
	assert.ElementsMatch(t, routes, slices.Collect(maps.Keys(routeTable)))
}

func TestEveryRouteAgainstEveryRole(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	east := group(s.Owner, "East")
	clients := []*apitest.Client{s.Guest, nil, nil, nil, s.Owner}
	_, clients[member] = addAndSignIn(s, "member", fields{"groupId": east})
	_, clients[lead] = addAndSignIn(s, "lead", fields{"groupId": east, "role": "10"})
	_, clients[admin] = addAndSignIn(s, "admin", fields{"role": "1"})
	_, auditor := addAndSignIn(s, "auditor", fields{"role": "3"})
	_, newcomer := addAndSignIn(s, "newcomer", fields{"role": "1", "mustChangePassword": true})

	// These two come last, because they take rights away from their callers.
	const preset, logout = "POST /security/preset", "POST /auth/logout"
	routes := append(slices.DeleteFunc(slices.Sorted(maps.Keys(routeTable)), func(route string) bool { return route == preset || route == logout }), preset, logout)
	for _, route := range routes {
		least, pattern := routeTable[route].least, strings.NewReplacer("{id}", "999", "{occurrenceId}", "x", "{run}", "1").Replace(route)
		for role, client := range clients {
			switch reply := client.Call(pattern); {
			case role >= least:
				assert.NotContains(t, []string{"no_session", "forbidden", "internal", "no_route"}, reply.Reason, "%s as %d", route, role)
			case role == anyone:
				reply.Refused(401, "A0200")
			default:
				reply.Refused(401, "A0301")
			}
		}
		refused := least > member && !slices.Contains(auditorRoutes, route)
		assert.Equal(t, refused, slices.Contains([]string{"forbidden", "second_factor_needed"}, auditor.Call(pattern).Reason), "%s as an auditor", route)

		early := least == anyone || slices.Contains([]string{logout, "GET /users/me", "POST /profile/savepwd"}, route)
		assert.Equal(t, !early, newcomer.Call(pattern).Reason == "password_change_needed", route)
	}
}

func TestEveryRouteAgainstAnotherGroupsData(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	east, west := group(s.Owner, "East"), s.Owner.Call("POST /groups", fields{"name": "Westmark", "hidden": true}).Text("id")
	_, outsider := addAndSignIn(s, "westmark", fields{"groupId": west, "userType": 2})
	outsider.Call("POST /meetings", fields{"topic": "Westmark", "start": "2037-01-01T09:00:00", "placeId": addPlace(s, "Hall")}).OK()
	department(s.Owner, "Westmark/Westmark sales", westID)
	_, eastLead := addAndSignIn(s, "lead", fields{"groupId": east, "role": "10"})
	before := rows(s.Owner, "/users/page")

	for route, rule := range routeTable {
		if rule.isolation == nil {
			assert.False(t, rule.least == lead && route != "GET /users/_template", "%s needs a isolation", route)
			continue
		}
		pattern := strings.NewReplacer("/meetings/{id}", "/meetings/1", "{id}", "2", "{occurrenceId}", "20370101T090000", "{run}", "1").Replace(route)
		switch {
		case rule.isolation.lists:
			reply := eastLead.Call(pattern + "?from=2037-01-01T00:00:00Z&to=2037-01-02T00:00:00Z&groupId=" + west)
			require.Equal(t, 200, reply.Status, route)
			assert.NotContains(t, strings.ToLower(readable(t, reply)), "westmark", route)
			assert.NotContains(t, string(reply.Body), `"userType":2,"used":1`, route)
		case rule.isolation.body["file"] != nil:
			eastLead.Multipart(pattern, rule.isolation.body).Refused(404, "A0401")
		default:
			assert.Contains(t, []string{"A0301", "A0401"}, eastLead.Call(pattern, rule.isolation.body).Code, route)
		}
	}
	assert.Equal(t, before, rows(s.Owner, "/users/page"))
	outsider.Call("GET /meetings/1").OK()
}

// readable is a reply's text, or all the cells of a workbook.
func readable(t *testing.T, reply apitest.Reply) string {
	if reply.Code != "" {
		return string(reply.Body)
	}
	book, err := excelize.OpenReader(bytes.NewReader(reply.Body))
	require.NoError(t, err)
	var text strings.Builder
	for _, sheet := range book.GetSheetList() {
		cells, err := book.GetRows(sheet)
		require.NoError(t, err)
		fmt.Fprint(&text, cells)
	}
	return text.String()
}
