package main

import (
	"fmt"
	"strconv"
	"time"

	"github.com/stretchr/testify/require"

	"meetclub/backend/apitest"
	"meetclub/backend/fault"
	"meetclub/backend/sheet"
)

// staff is a workbook of generated people, with addresses in no order.
func staff(b *bench, from, count int) []byte {
	var columns []sheet.Column
	for _, heading := range []string{"姓名", "邮箱", "手机号", "部门"} {
		columns = append(columns, sheet.Column{Heading: fault.Verbatim(heading), Width: 20})
	}
	w := sheet.NewWriter(fault.Chinese, fault.Verbatim("员工"), columns)
	surnames, given := []rune("王李张刘陈杨黄赵吴周曾单"), []rune("伟芳娜敏静丽强磊军洋勇艳杰娟涛明超")
	for n := from; n < from+count; n++ {
		name := string([]rune{surnames[n%len(surnames)], given[n%len(given)], given[n/len(given)%len(given)]})
		shuffled := n * 7919 % 1_000_003
		w.Add(name, fmt.Sprintf("u%d@example.com", shuffled), strconv.Itoa(13_800_000_000+shuffled), fmt.Sprint("部门", n%50))
	}
	content, err := w.Finish()
	require.NoError(b, err)
	return content
}

func upload(b *bench, owner *apitest.Client, workbook []byte, count int) {
	reply := owner.Multipart("POST /users/_import", apitest.Fields{"file": workbook, "password": apitest.Password, "user_type": 1})
	require.Equal(b, strconv.Itoa(count), reply.Text("validCount"))
}

func accounts(b *bench) {
	owner, first := b.serve(nil).Owner, staff(b, 0, 10_000)
	b.measure("import10k", 3*time.Second, 1, func() { upload(b, owner, first, 10_000) })
	upload(b, owner, staff(b, 10_000, 90_000), 90_000)

	for _, list := range []struct{ name, query string }{
		{"usersFirstPage", "pageNum=1"},
		{"usersLastPage", "pageNum=5000"},
		{"usersSearchPinyin", "keywords=zengwei"},
		{"usersSearchNoMatch", "keywords=u999999999"},
		{"usersOfGroup", "groupId=7"},
	} {
		b.measure(list.name, 50*time.Millisecond, 50, func() { owner.Call("GET /users/page?pageSize=20&" + list.query).OK() })
	}
}
